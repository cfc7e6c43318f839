package dev.duroc.udf.store;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.Plugin;
import dev.duroc.builtin.type.Schema;
import dev.duroc.udf.spec.CacheFile;
import dev.duroc.udf.spec.UdfSpec;
import org.jspecify.annotations.Nullable;

/**
 * A STORE through a StoreFunc.
 *
 * @param location the location, as made absolute by the storer
 * @param writesFolder whether the storer creates a folder there
 */
public record StoreFuncCallSite(
    UdfSpec spec,
    String location,
    boolean writesFolder,
    @Nullable Schema schema,
    ImmutableList<CacheFile> files)
    implements Plugin {}
