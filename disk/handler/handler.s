; A resident D: handler for DOS 2 disks, and the boot code that installs it.
;
; Throughout, X is the number of the file in hand (see state.s) and routines keep it.
; A routine that cannot go on jumps to `fail` with the error in Y, which returns to the caller
; of the handler at once.

        .include "os.inc"
        .include "dos2.inc"

        .include "state.s"
        .include "boot.s"
        .include "install.s"
        .include "dispatch.s"
        .include "files/drive.s"
        .include "files/names.s"
        .include "files/directory.s"
        .include "files/vtoc.s"
        .include "files/chain.s"
        .include "files/open.s"
        .include "files/transfer.s"
        .include "files/listing.s"
        .include "files/special.s"
        .include "files/format.s"
        .include "binary.s"
        .include "autorun.s"
        .include "startup.s"
