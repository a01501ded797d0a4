# The folders of the engine that a client is made of. On Windows, FOLDER/windows/NAME.cpp takes the
# place of FOLDER/NAME.cpp.
set(tickline_client_folders
    base base/toml base/cli base/paths sim sim/level sim/script
    protocol protocol/snapshot protocol/channel protocol/art net net/client
    client client/udp client/art client/c render-client)
