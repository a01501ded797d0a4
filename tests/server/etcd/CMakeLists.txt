tickline_test(etcd tickline_etcd tickline_http_client)
set_property(TEST etcd APPEND PROPERTY ENVIRONMENT http_proxy=http://127.0.0.1:1)  # To be ignored.
