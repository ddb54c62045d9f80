# `make` assembles random_position.s; `make check` fails unless it gives the committed file.
ASSEMBLE = out=$$(mktemp -d) && trap 'rm -rf "$$out"' EXIT \
	&& ca65 random_position.s -o $$out/o && ld65 -t none $$out/o -o $$out/random_position.bin

.PHONY: all check
all:
	@$(ASSEMBLE) && cp $$out/random_position.bin .
check:
	@$(ASSEMBLE) && cmp $$out/random_position.bin random_position.bin
