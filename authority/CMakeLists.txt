trimgate_program(authority)
