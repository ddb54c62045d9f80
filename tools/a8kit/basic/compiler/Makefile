# `make` assembles routines.s; `make check` fails unless it gives the committed machine_code.py.
ASSEMBLE = out=$$(mktemp -d) && trap 'rm -rf "$$out"' EXIT && { \
	echo '"""The bytes of routines.s. `make 6502` writes this file."""'; \
	printf '\n\# ruff: noqa: E501\n\nROUTINES = {\n'; \
	for name in $$(sed -n 's/^\.ifdef \([A-Z]*\).*/\1/p' routines.s); do \
		ca65 -D $$name routines.s -o $$out/o && ld65 -t none $$out/o -o $$out/bin || exit 1; \
		echo "    \"$$name\": \"$$(od -An -v -tx1 $$out/bin | tr -d ' \n')\","; \
	done; echo '}'; } > $$out/machine_code.py

.PHONY: all check
all:
	@$(ASSEMBLE) && cp $$out/machine_code.py .
check:
	@$(ASSEMBLE) && cmp $$out/machine_code.py machine_code.py
