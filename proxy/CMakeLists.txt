trimgate_program(proxy cjose)
trimgate_site(proxy page/web)
