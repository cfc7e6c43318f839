package dev.duroc.udf;

import dev.duroc.storage.FilePath;
import dev.duroc.value.Tuple;
import java.util.Iterator;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * What a storer is to write.
 *
 * @param folder where one that {@linkplain UserCode#writesFolder writes a folder} is to make it, in
 *     place of its location
 * @param reducers whether Pig would write from reducers, which shows in the names of the files
 * @param rows those of each of the {@code parts}, which are asked for in order
 */
public record StoreJob(
    @Nullable FilePath folder, boolean reducers, int parts, IntFunction<Iterator<Tuple>> rows) {}
