# handler/   the boot sectors and the resident D: handler, whose work on files is in files/;
#            ram_disk.s is the same handler for an executable, with its disk in memory
# starters/  three small programs that start a user's program without the handler
# common/    equates, and the code that has BASIC RUN a program
#
# The assembled files are committed, so that building a disk needs no assembler.
PROGRAMS := handler/handler handler/ram_disk starters/launcher starters/standalone starters/loader
BINARIES := ../tools/a8kit/disk/boot

# Assembles each program into a folder that is gone afterwards, then runs $(1) on the result.
define with_fresh_binaries
	@work=$$(mktemp -d) && trap 'rm -rf "$$work"' EXIT && \
	for program in $(PROGRAMS); do \
		name=$$(basename $$program) && \
		ca65 -I common -o "$$work/$$name.o" $$program.s && \
		ld65 -C $$program.cfg -o "$$work/$$name.bin" "$$work/$$name.o" && \
		$(1) "$$work/$$name.bin" $(BINARIES)/$$name.bin || exit; \
	done
endef

.PHONY: all check

all:
	$(call with_fresh_binaries,cp)

check:
	$(call with_fresh_binaries,cmp)
