trimgate_program(proxy)
