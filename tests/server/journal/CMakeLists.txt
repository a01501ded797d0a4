tickline_test(journal tickline_journal_rig nlohmann_json::nlohmann_json)
target_sources(test_journal PRIVATE ${PROJECT_SOURCE_DIR}/tests/protocol/channel/heap.cpp)
