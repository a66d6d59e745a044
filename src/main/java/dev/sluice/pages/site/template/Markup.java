package dev.sluice.pages.site.template;

import dev.sluice.concurrent.reactor.Fibers;
import dev.sluice.pages.Page;
import dev.sluice.pages.PageException;
import dev.sluice.pages.PageException.Kind;
import dev.sluice.pages.memory.PageMemory;
import dev.sluice.pages.memory.PageText;
import dev.sluice.pages.site.FileComponent;
import dev.sluice.pages.site.SiteException;
import dev.sluice.pages.site.Variables;
import io.quarkus.qute.CompletedStage;
import io.quarkus.qute.Engine;
import io.quarkus.qute.EngineBuilder;
import io.quarkus.qute.EvalContext;
import io.quarkus.qute.Expression;
import io.quarkus.qute.HtmlEscaper;
import io.quarkus.qute.RawString;
import io.quarkus.qute.ResolutionContext;
import io.quarkus.qute.ResultMapper;
import io.quarkus.qute.ResultNode;
import io.quarkus.qute.Results;
import io.quarkus.qute.Template;
import io.quarkus.qute.TemplateException;
import io.quarkus.qute.TemplateNode.Origin;
import io.quarkus.qute.ValueResolver;
import io.quarkus.qute.Variant;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Qute as pages use it: every value is escaped, and a template reaches JSON and nothing else. */
public final class Markup {
    private static final String PAGE = "sluice.page";
    private static final Variant HTML = Variant.forContentType(Variant.TEXT_HTML);

    private final Engine engine;

    /** The components may be filled in later: a tag looks its own up only when it is rendered. */
    public Markup(Map<String, FileComponent> components, Formats formats) {
        EngineBuilder builder = Engine.builder()
                .addDefaultValueResolvers()
                .addValueResolvers(raw(), fieldByKey(), formatted(formats))
                .addResultMapper(new AbsentAsEmpty())
                .addResultMapper(new HtmlEscaper(List.of(Variant.TEXT_HTML)))
                .addSectionHelper("component", new ComponentTag.Factory(components))
                .addSectionHelper("flush", new FlushTag.Factory())
                .removeStandaloneLines(true)
                .strictRendering(false)
                .useAsyncTimeout(false);
        Engine usual = Engine.builder().addDefaultSectionHelpers().build();
        usual.getSectionHelperFactories().forEach((name, section) -> {
            switch (name) {
                case "eval" -> {} // It would run an upstream's text as a template.
                case "for", "each" -> builder.addSectionHelper(name, new JsonLoop(section));
                case "include" -> builder.addSectionHelper(name, new BoundedInclude(section));
                default -> builder.addSectionHelper(name, section);
            }
        });
        engine = builder.build();
    }

    /** Reads a template, which others can then include by its name, with or without the extension. */
    public Template parse(String name, Path file) {
        try {
            return parse(name, Files.readString(file).replaceFirst("^\uFEFF", ""));
        } catch (CharacterCodingException _) {
            throw new SiteException(file, "save it as UTF-8");
        } catch (IOException _) {
            throw new SiteException(file, "not a readable file");
        } catch (RuntimeException malformed) {
            String problem = String.valueOf(malformed.getMessage()).replaceFirst("^Parser error.*?: ", "");
            throw malformed instanceof TemplateException located && located.getOrigin() != null
                    ? new SiteException(file, located.getOrigin().getLine(), problem)
                    : new SiteException(file, problem);
        }
    }

    /** As {@link #parse(String, Path)}, for a text that is known to be a template. */
    public Template parse(String name, String text) {
        Template template = engine.parse(text, HTML, name + ".html");
        engine.putTemplate(name, template);
        engine.putTemplate(name + ".html", template);
        return template;
    }

    /** A template that was read, if there is one of this name. */
    public @Nullable Template template(String name) {
        return engine.getTemplate(name);
    }

    /** Fills a template, and fails if one of the variables' calls does, whether or not the template shows it. */
    public static String render(Template template, Variables variables, Page page) throws InterruptedException {
        return render(template, variables, page, _ -> {});
    }

    /** Fills the template of a whole page, and gives what follows the last flush that was sent. */
    public static String stream(Template template, Variables variables, Page page) throws InterruptedException {
        return render(template, variables, page, page::flush);
    }

    private static String render(Template template, Variables variables, Page page, Consumer<PageText> flush)
            throws InterruptedException {
        var output = new Output(page.memory());
        try {
            CompletionStage<?> rendered = template.data(variables)
                    .setAttribute(PAGE, page)
                    .setAttribute(BoundedInclude.DEPTH, new BoundedInclude.Depth())
                    .consume(output);
            var _ = variables.awaitResults();
            var _ = Fibers.await(rendered);
            PageText html = newText(page.memory());
            output.writeTo(html, () -> flush.accept(html));
            return html.join();
        } catch (RuntimeException failure) {
            throw classify(failure, template);
        }
    }

    /** Qute wraps what is thrown inside a section, in exceptions that have no message of their own. */
    private static RuntimeException classify(Throwable thrown, Template template) {
        Throwable cause = thrown.getCause();
        return switch (thrown) {
            case PageException failure -> failure;
            case CancellationException cancelled -> cancelled;
            case CompletionException _ when cause != null -> classify(cause, template);
            case TemplateException _ when cause != null && thrown.getMessage() == null -> classify(cause, template);
            case TemplateException _ -> new PageException(Kind.BROKEN, template.getId() + ": " + thrown.getMessage());
            default -> new PageException(Kind.BROKEN, template.getId() + ": " + thrown);
        };
    }

    /** The page of the component whose template is being rendered. */
    static Page page(ResolutionContext context) {
        return (Page) context.getAttribute(PAGE);
    }

    static String place(Origin origin) {
        return origin.getTemplateId() + ", line " + origin.getLine();
    }

    static PageText newText(PageMemory memory) {
        return new PageText(memory, "the markup");
    }

    /** A result that is markup already, and is not escaped again. */
    static ResultNode node(Consumer<Consumer<String>> writer) {
        return new ResultNode() {
            @Override
            public void process(Consumer<String> consumer) {
                writer.accept(consumer);
            }
        };
    }

    /** Qute's own would show a field that is absent as NOT_FOUND. */
    private static ValueResolver raw() {
        return ValueResolver.builder()
                .appliesTo(it -> it.getName().equals("raw") && it.getBase() instanceof String)
                .resolveSync(it -> new RawString((String) it.getBase()))
                .build();
    }

    private static ValueResolver fieldByKey() {
        return ValueResolver.builder()
                .appliesTo(it -> it.getBase() instanceof TemplateValues.Fields
                        && it.getName().equals("get")
                        && it.getParams().size() == 1)
                .resolveAsync(it -> it.evaluate(it.getParams().getFirst())
                        .thenCompose(key ->
                                CompletedStage.of(((TemplateValues.Fields) it.getBase()).get(String.valueOf(key)))))
                .build();
    }

    private static ValueResolver formatted(Formats formats) {
        return ValueResolver.builder()
                .appliesTo(it -> (it.getBase() instanceof String || it.getBase() instanceof Number)
                        && Formats.NAMES.contains(it.getName()))
                .resolveAsync(it -> arguments(it).thenCompose(arguments -> {
                    try {
                        return CompletedStage.of(formats.apply(it.getName(), it.getBase(), arguments));
                    } catch (IllegalArgumentException unfit) {
                        throw new TemplateException(String.valueOf(unfit.getMessage()));
                    }
                }))
                .build();
    }

    /** Those of a method, as text. One that is null or absent is empty. */
    private static CompletionStage<List<String>> arguments(EvalContext method) {
        CompletionStage<List<String>> all = CompletedStage.of(List.of());
        for (Expression argument : method.getParams()) {
            all = all.thenCompose(earlier -> method.evaluate(argument).thenCompose(value -> {
                String text = value == null || Results.isNotFound(value) ? "" : value.toString();
                return CompletedStage.of(
                        Stream.concat(earlier.stream(), Stream.of(text)).toList());
            }));
        }
        return all;
    }

    private static final class AbsentAsEmpty implements ResultMapper {
        @Override
        public int getPriority() {
            return DEFAULT_PRIORITY + 1;
        }

        @Override
        public boolean appliesTo(Origin origin, Object result) {
            return result instanceof Results.NotFound;
        }

        @Override
        public String map(Object result, Expression expression) {
            TemplateValues.requireMerelyAbsent((Results.NotFound) result, expression);
            return "";
        }
    }
}
