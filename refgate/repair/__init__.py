"""Proposals for flagged regions. A tool proposes; code and the verifiers decide."""
