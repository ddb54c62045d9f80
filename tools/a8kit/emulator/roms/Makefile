# `make` assembles the patches for each ROM and variant; `make check` fails unless they are committed.
ASSEMBLE = out=$$(mktemp -d) && trap 'rm -rf "$$out"' EXIT \
	&& for rom in basic:0 basic:1 basic:2 os:0 os:1 os:2 os:3 os:4 os:5; do \
	for variant in 0 1 2; do \
		ca65 -D ROM=$${rom\#*:} -D VARIANT=$$variant source/$${rom%:*}.s -o $$out/one.o \
		&& ld65 -t none $$out/one.o -o $$out/one.bin \
		&& cat $$out/one.bin >> $$out/patches.bin || exit 1; \
	done; done

.PHONY: all check
all:
	@$(ASSEMBLE) && cp $$out/patches.bin .
check:
	@$(ASSEMBLE) && cmp $$out/patches.bin patches.bin
