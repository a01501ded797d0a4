tickline_test(token tickline_token)
