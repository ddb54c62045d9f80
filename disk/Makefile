# The assembled files are committed, so that building a disk needs no assembler.
PROGRAMS := handler compact launcher standalone loader
BINARIES := ../tools/a8kit/disk/boot

# Assembles each program into a folder that is gone afterwards, then runs $(1) on the result.
define with_fresh_binaries
	@work=$$(mktemp -d) && trap 'rm -rf "$$work"' EXIT && \
	for name in $(PROGRAMS); do \
		ca65 -o "$$work/$$name.o" $$name.s && \
		ld65 -C $$name.cfg -o "$$work/$$name.bin" "$$work/$$name.o" && \
		$(1) "$$work/$$name.bin" $(BINARIES)/$$name.bin || exit; \
	done
endef

.PHONY: all check

all:
	$(call with_fresh_binaries,cp)

check:
	$(call with_fresh_binaries,cmp)
