"""From the bytes of a PDF to the words, rules and pictures that a person sees."""
