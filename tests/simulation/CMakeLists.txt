tickline_test(simulation tickline_simulation tickline_ship)
target_sources(test_simulation PRIVATE ${PROJECT_SOURCE_DIR}/tests/protocol/channel/heap.cpp)
