package dev.duroc.engine;

import dev.duroc.algebra.PhysicalType;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.runtime.PluginFactory;
import dev.duroc.runtime.StreamCommandRunner;
import dev.duroc.runtime.Workers;
import dev.duroc.storage.fs.InputFiles;
import java.util.List;
import java.util.function.Consumer;
import org.joda.time.DateTimeZone;
import org.jspecify.annotations.Nullable;

/**
 * What a run needs besides its plans.
 *
 * @param timeZone the zone of a datetime that names none
 * @param parameters a value for each {@code ?}, held as {@link PhysicalType} says
 * @param warnings told, on the thread that reads a result, when that result ends
 * @param plugins closed with the run; null only if the plans name none
 * @param workers closed with the run
 */
public record ExecutionOptions(
    InputFiles inputs,
    StreamCommandRunner commands,
    DateTimeZone timeZone,
    List<@Nullable Object> parameters,
    Consumer<Diagnostic> warnings,
    @Nullable PluginFactory plugins,
    Workers workers) {}
