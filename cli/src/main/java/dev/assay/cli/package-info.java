/** The commands, their exit codes, and the one place where the parts are wired together. */
@NullMarked
package dev.assay.cli;

import org.jspecify.annotations.NullMarked;
