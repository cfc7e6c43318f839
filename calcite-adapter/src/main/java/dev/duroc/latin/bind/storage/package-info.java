/**
 * Binds a script's inputs and outputs: loaders, storers, SQL tables and STREAM. Start at {@link
 * LoadStoreBinder}.
 */
@NullMarked
package dev.duroc.latin.bind.storage;

import org.jspecify.annotations.NullMarked;
