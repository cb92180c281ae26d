trimgate_program(proxy cjose)
