"""Writing files without losing anyone's work. Every file that a user names is written from here.

`drafts` puts content in place whole, and `logs` adds whole lines. `kinds` refuses a file that
Pavage did not write. `work` measures what a file of results holds, and `results` decides which of
two such files keeps the name.
"""
