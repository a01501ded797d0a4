tickline_test(steady tickline_simulation tickline_journal_rig)
target_sources(test_steady PRIVATE ${PROJECT_SOURCE_DIR}/tests/protocol/channel/heap.cpp)
