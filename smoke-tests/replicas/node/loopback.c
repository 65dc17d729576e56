// Preloaded into a replica's daemons and jobs. It keeps their sockets on the
// loopback interface, and gives each compute node a host name of its own.
//
// Slurm's NoInAddrAny listens on whatever the machine's name resolves to, which
// is often a public address, and Open MPI's TCP transport listens on every
// interface whatever it is told.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <netdb.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define NEXT(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

static const char* host_name(void) {
  const char* node = getenv("SLURMD_NODENAME");
  return node != NULL ? node : "localhost";
}

int gethostname(char* name, size_t size) {
  return (size_t)snprintf(name, size, "%s", host_name()) < size ? 0 : -1;
}

int getaddrinfo(const char* name, const char* service, const struct addrinfo* hints,
                struct addrinfo** found) {
  if (name != NULL && strcmp(name, host_name()) == 0) name = "127.0.0.1";
  return NEXT(getaddrinfo)(name, service, hints, found);
}

int bind(int socket, __CONST_SOCKADDR_ARG address, socklen_t size) {
  if (address.__sockaddr__->sa_family == AF_INET) {
    struct sockaddr_in loopback = *address.__sockaddr_in__;
    loopback.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    return NEXT(bind)(socket, &loopback, sizeof loopback);
  }
  if (address.__sockaddr__->sa_family == AF_INET6) {
    struct sockaddr_in6 loopback = *address.__sockaddr_in6__;
    loopback.sin6_addr = in6addr_loopback;
    return NEXT(bind)(socket, &loopback, sizeof loopback);
  }
  return NEXT(bind)(socket, address, size);
}
