// check_lowered.cu:2: cannot translate time travel; docs/supported.md lists what can be used instead
