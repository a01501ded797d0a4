tickline_library(tools_paths COLD)

# The build tree is laid out like an installation, so that both find their files the same way.
set(resources ${PROJECT_BINARY_DIR}/share/tickline)
file(MAKE_DIRECTORY ${resources})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/levels ${resources}/levels SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/render-client/assets ${resources}/assets SYMBOLIC)
