/**
 * The command line: options, the terminal and exit codes. All work is done through dev.assay.api.
 */
@NullMarked
package dev.assay.cli;

import org.jspecify.annotations.NullMarked;
