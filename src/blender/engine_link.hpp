#pragma once

#include <unistd.h>

namespace smear {

/// Renders what the add-on's engine asks for over a socket, until that closes. link.py describes the messages.
void serve_engine(int socket);

}  // namespace smear
