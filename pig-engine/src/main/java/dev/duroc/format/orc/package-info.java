/** ORC, through Apache's library. Start at {@link dev.duroc.format.orc.OrcFooter}. */
@NullMarked
package dev.duroc.format.orc;

import org.jspecify.annotations.NullMarked;
