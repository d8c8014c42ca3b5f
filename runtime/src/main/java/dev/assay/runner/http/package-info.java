/** A running application or gateway as an agent. */
@NullMarked
package dev.assay.runner.http;

import org.jspecify.annotations.NullMarked;
