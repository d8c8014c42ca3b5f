/** The user's own program as an agent. */
@NullMarked
package dev.assay.runner.command;

import org.jspecify.annotations.NullMarked;
