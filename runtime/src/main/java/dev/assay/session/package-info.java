/**
 * What one operation holds on this machine: the user's settings, the agents, the sandbox and a
 * temporary folder.
 */
@NullMarked
package dev.assay.session;

import org.jspecify.annotations.NullMarked;
