"""The functions behind `import pavage`, and behind the commands."""
