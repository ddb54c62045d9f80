# `make` assembles the probe; `make check` fails unless its source gives the committed files.
ASSEMBLE = out=$$(mktemp -d) && trap 'rm -rf "$$out"' EXIT \
	&& ca65 -g source/probe.s -o $$out/probe.o \
	&& ld65 -C source/probe.cfg $$out/probe.o -o $$out/probe.bin -Ln $$out/labels \
	&& grep -v '@' $$out/labels | LC_ALL=C sort -u > $$out/probe.lbl \
	&& mv $$out/probe.bin.stepper $$out/stepper.bin

.PHONY: all check
all:
	@$(ASSEMBLE) && cp $$out/probe.bin $$out/stepper.bin $$out/probe.lbl .
check:
	@$(ASSEMBLE) && cmp $$out/probe.bin probe.bin && cmp $$out/probe.lbl probe.lbl \
		&& cmp $$out/stepper.bin stepper.bin
