MPICC ?= mpicc
PREFIX ?= /usr/local

primes: primes.c
	"$(MPICC)" $(CFLAGS) $(LDFLAGS) -o $@ $<

install: primes
	install -D primes "$(PREFIX)/bin/primes"

.PHONY: install
