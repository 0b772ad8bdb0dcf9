using System;
using System.IO;
using System.Linq;
using System.Text;
using System.Threading.Tasks;
using static Cif.Tests.Assert;

namespace Cif.Tests
{
    /// <summary>Each test gets a new inn, from the pack that the C tests use too.</summary>
    internal sealed class WrapperTests : IDisposable
    {
        public static readonly Action<WrapperTests>[] All =
        {
            it => it.ValuesComeBackAsSet(),
            it => it.PeopleAndPlacesAreListed(),
            it => it.RefusalsThrowWithTheirCause(),
            it => it.ADisposedWorldThrowsAndOutlivesItsRules(),
            it => it.AnIdleFrameMakesNoGarbage(),
            it => it.AReportedEventHasTypedConsequences(),
            it => it.ThePlayerAnswersAHeldExchange(),
            it => it.AnExchangeIsBrokenOff(),
            it => it.ExplanationsComeAsTextAndJson(),
            it => it.AModFolderReloadsAndItsDataOutlivesIt(),
            it => it.WorldsOnManyThreadsShareOnePack(),
        };

        private const string InnFolder = "engine/bindings/conformance/inn";
        private readonly Rules rules = new LoadOrder().AddFolder(InnFolder).Link();
        private readonly World world;
        private readonly PlaceId inn;
        private readonly CharacterId ann, bo;

        public WrapperTests()
        {
            world = new World(rules, 1);
            (inn, ann, bo) = (world.AddScene(), world.Find("ann"), world.Find("bo"));
        }

        public void Dispose()
        {
            world.Dispose();
            rules.Dispose();
        }

        private void ValuesComeBackAsSet()
        {
            world.Set("festival", Of.World, true);
            world.Set("motto", ann, "İyi akşamlar 🍷");
            world.Set("friendly", Of.Pair(ann, bo), 2.5);
            world.SetBelief(bo, "friendly", Of.Pair(ann, bo), -1);
            Equal(true, world.Get("festival").Bool);
            Equal("İyi akşamlar 🍷", world.Get("motto", ann).Text);
            Equal(-1, world.Belief(bo, "friendly", Of.Pair(ann, bo)).Number);
            Equal(1.25, world.Influence("goodwill", ann, bo));
            Equal("1.25", world.Evaluate("goodwill", ann, bo).ToString());
            Throws<InvalidCastException>(() => _ = world.Get("motto", ann).Number);
        }

        private void PeopleAndPlacesAreListed()
        {
            var mill = world.AddPlace("mill", "The Mill");
            world.Connect(inn, mill);
            world.SetLive(mill, false);
            world.Set("friendly", Of.Pair(ann, bo), 1);
            Equal(bo, world.Recall(new Newcomer("bo", "Another") { Place = mill }));
            Equal("Ann Bó", string.Join(" ", world.Characters()));
            Equal("The Inn, The Mill", string.Join(", ", world.Places()));
            Equal((true, false, mill), (world.IsLive(inn), world.IsLive(mill), world.Roads(inn).Single()));
            Equal(("mill", "Bó"), (world.Whereabouts(bo)?.Key, world.Cast(mill).Single().Name));
            Equal(bo, world.Acquaintances(ann).Single().Id);
            world.MoveTo(bo, PlaceId.Nowhere);
            Equal((null, CharacterId.Nobody), (world.Whereabouts(bo), world.Find("cy")));
        }

        private void RefusalsThrowWithTheirCause()
        {
            world.Kill(bo);
            Refused(Status.Stale, "no such character", () => world.Who(bo));
            Refused(Status.UnknownName, "`gold`", () => world.Get("gold", ann));
            Refused(Status.BadArgument, "NaN", () => world.Advance(double.NaN));
            Refused(Status.BadArgument, "zero character", () => world.Find("ann\0"));
            Refused(Status.BadArgument, "not a language", () => world.SetLanguage("old norse"));
            Refused(Status.Refused, "choice", () => world.Choose(-1));
            Refused(Status.BadData, "not a cif save", () => _ = new World(rules, Array.Empty<byte>(), out _));
            Refused(Status.BadData, "not a cif pack", () => new LoadOrder().AddPack(world.Save()).Link());
            var comma = new LoadOrder()
                .AddSource("mod", "pack.toml", Encoding.UTF8.GetBytes("[pack]\nname = \"mod\""))
                .AddSource("mod", "a.cif", Encoding.UTF8.GetBytes("\nconstant share = 0,25"));
            Refused(Status.BadContent, "mod/a.cif:2:", () => comma.Link());
            Refused(Status.BadContent, "comma", () => comma.Link());
        }

        private void ADisposedWorldThrowsAndOutlivesItsRules()
        {
            rules.Dispose();
            world.Advance(1.5);
            world.AdvanceCalendar(TimeSpan.FromDays(2));
            Equal((TimeSpan.FromSeconds(1.5), TimeSpan.FromDays(2)), (world.TalkTime(), world.CalendarTime()));
            Throws<ObjectDisposedException>(() => _ = new World(rules, 1));
            world.Dispose();
            Throws<ObjectDisposedException>(() => world.Advance(1));
        }

        private void AnIdleFrameMakesNoGarbage()
        {
            long Garbage(int frames)
            {
                long before = GC.GetAllocatedBytesForCurrentThread();
                for (int frame = 0; frame < frames; frame++)
                {
                    world.Advance(1.0 / 60);
                    while (world.NextEvent() is not null) { }
                }
                return GC.GetAllocatedBytesForCurrentThread() - before;
            }
            Equal(true, Garbage(10_000) > 0);
            world.Kill(bo);
            Garbage(1);
            Equal(0, Garbage(10_000));
        }

        private void AReportedEventHasTypedConsequences()
        {
            var mill = world.AddPlace("mill", "The Mill");
            world.Report("feast", ann, mill);
            var change = Next<EffectEvent>().Change;
            Equal(("coins", FactKind.GameFact, 20.0, 15.0), (change.Fact, change.FactKind, change.From.Number, change.To.Number));
            var moved = Next<MovedEvent>();
            Equal(("Ann", "inn", "mill"), (moved.Character.Name, moved.From?.Key, moved.Place?.Key));
            var (name, host) = Next<EmittedEvent>().Arguments.Single();
            Equal(("host", ann), (name, host.Character));
            Equal("Ann keeps an open table", world.Rumors(mill).Single().Text);
            world.Set(change.Fact, change.Of, change.To);
            world.GrantEffects(true);
            world.Report("feast", "ann", "inn");
            Equal(10, world.Get("coins", ann).Number);
            world.Report("echo");
            Contains("again (inn/inn.cif:", Next<OverrunEvent>().Rules.Single());
            world.SetWorkLimit(1);
            world.Report("feast", "ann", "inn");
            Contains("1 steps", Next<OverrunEvent>().Limit);
        }

        private void ThePlayerAnswersAHeldExchange()
        {
            var player = world.Spawn(new Newcomer("me", "Cy") { IsPlayer = true, Place = inn, Facts = { ["coins"] = 3 } });
            Equal((player, 3.0), (world.Player(), world.Get("coins", player).Number));
            world.SetPacing(holdApproaches: true, holdLines: false);
            var exchange = world.StartExchange(world.Offers(ann, player)[0].Proposal);
            world.SetEarshot(exchange, bo);
            Equal(exchange, Next<ApproachEvent>().Parties.Exchange);
            world.AdvanceQuietly(10);
            Equal((null, null), (world.NextEvent(), world.Prompt()));
            Equal((true, false), (world.Proceed(exchange), world.Proceed(exchange)));
            Equal("Well met, Cy.", Next<LineEvent>().Text);
            Equal(exchange, Next<PromptEvent>().Exchange);
            world.Choose(world.Prompt()!.Choices.ToList().FindIndex(choice => choice.Outcome == Outcome.Negative));
            Equal("Go.", Next<LineEvent>().Text);
            Equal(Outcome.Negative, Next<ExchangeEvent>().Outcome);
            Contains("\"outcome\":\"negative\"", world.MemoriesJson(ann));
            Equal(world.MemoriesJson(ann), world.RecordJson(inn));
        }

        private void AnExchangeIsBrokenOff()
        {
            world.StartExchange(world.Inclination(ann, draw: 1)!.Proposal);
            world.BreakOff(world.ExchangeOf(bo));
            Equal(Breach.Interrupted, Next<BrokenOffEvent>().Reason);
            Equal("[]", world.MemorableJson(ann));
        }

        private void ExplanationsComeAsTextAndJson()
        {
            world.KeepExplanations(1);
            var exchange = world.StartExchange(new Proposal(ann, bo, "greet"));
            Contains("greet", world.ExplainExchange(exchange)!.Text);
            Equal(null, world.ExplainExchange(ExchangeId.None));
            Contains("\"greet\"", world.ExplainPair(ann, bo).Json);
            Contains("goodwill", world.ExplainInfluence("goodwill", ann, bo).Text);
        }

        private void AModFolderReloadsAndItsDataOutlivesIt()
        {
            string folder = Path.Combine(Path.GetTempPath(), "cif modü " + Guid.NewGuid());
            Directory.CreateDirectory(folder + "/rules");
            try
            {
                File.WriteAllText(folder + "/pack.toml", "[pack]\r\nname = \"feud\"\r\n[dependencies]\r\ninn = \"*\"");
                File.WriteAllText(folder + "/.draft.cif", "not a rule");
                var order = new LoadOrder().AddFolder(InnFolder).AddFolder(folder);
                Equal(0, order.Link().Remarks.Count);
                File.WriteAllText(folder + "/rules/FEUD.CIF", "fact grudges: number", Encoding.Unicode);
                using var modded = order.Link();
                world.Reload(modded);
                world.Set("grudges", ann, 2);

                using var plain = new World(rules, world.Save(), out var report);
                Contains("feud::grudges", report.Text);
                Contains("\"returned\"", plain.Reload(modded).Json);
                Equal(2, plain.Get("grudges", ann).Number);
            }
            finally { Directory.Delete(folder, recursive: true); }
        }

        private void WorldsOnManyThreadsShareOnePack()
        {
            string Play()
            {
                using var own = new World(rules, 5);
                own.AddScene();
                own.Advance(300);
                return Convert.ToBase64String(own.Save());
            }
            var saves = Task.WhenAll(Enumerable.Range(0, 4).Select(_ => Task.Run(Play))).Result;
            Equal(Play(), saves.Distinct().Single());
        }

        private T Next<T>() where T : WorldEvent
        {
            for (int tick = 0; tick < 2000; tick++, world.AdvanceQuietly(0.1))
            {
                while (world.NextEvent() is { } next)
                {
                    if (next is T wanted) return wanted;
                }
            }
            throw new InvalidOperationException($"no {typeof(T)} came");
        }
    }
}
