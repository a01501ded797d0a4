tickline_library(protocol PUBLIC tickline_sim flatbuffers::flatbuffers)
tickline_schemas(tickline_protocol schemas/stage.fbs schemas/snapshot.fbs schemas/messages.fbs)
