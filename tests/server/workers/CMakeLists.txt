tickline_test(workers tickline_workers tickline_client_socket tickline_platformer spdlog::spdlog Threads::Threads)
target_sources(test_workers PRIVATE ${PROJECT_SOURCE_DIR}/tests/protocol/channel/heap.cpp)
