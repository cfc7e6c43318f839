package dev.duroc.udf;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.Plugin;
import dev.duroc.builtin.type.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A STORE by way of a StoreFunc.
 *
 * @param location as the storer has made it absolute
 * @param writesFolder whether the storer makes a folder there
 */
record StoreSite(
    Recipe recipe,
    String location,
    boolean writesFolder,
    @Nullable Schema schema,
    ImmutableList<WantedFile> files)
    implements Plugin {}
