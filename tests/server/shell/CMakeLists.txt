tickline_test(shell tickline_shell Threads::Threads)
target_sources(test_shell PRIVATE ${PROJECT_SOURCE_DIR}/tests/protocol/channel/heap.cpp)
