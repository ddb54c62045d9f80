; The patches for AltirraOS.

.linecont +
.include "patching.inc"
.include "atari.inc"
.include "os_places.inc"

CYCLES_PER_WAIT = 16            ; see os_pace.s

        begin_patches CHECKSUM
.include "cursor.s"
.include "rows.s"
.include "display.s"
.include "editor.s"
.include "channels.s"
    .if VARIANT <> REPAIRED
.include "arithmetic.s"
.include "conversions.s"
.include "logarithms.s"
    .endif
    .if VARIANT = PACED
.include "os_pace.s"
    .endif
        end_patches
