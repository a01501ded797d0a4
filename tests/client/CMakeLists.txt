tickline_test(client tickline_client)
