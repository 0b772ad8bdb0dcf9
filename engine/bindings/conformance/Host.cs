using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using static System.FormattableString;

namespace Cif.Tests
{
    /// <summary>The script of README.md, through the C# wrapper.</summary>
    internal sealed class Host
    {
        private readonly World world;
        private readonly TextWriter output;

        private Host(World world, TextWriter output) => (this.world, this.output) = (world, output);

        public static void Run(string mode, string argument)
        {
            using var rules = new LoadOrder().AddShipped("bannerlord").Link();
            using var output = new StreamWriter(Console.OpenStandardOutput()) { NewLine = "\n" };
            if (mode == "time")
            {
                output.WriteLine(TimeTavern(rules, int.Parse(argument, CultureInfo.InvariantCulture)));
                return;
            }
            using var world = mode == "play" ? new World(rules, 7) : new World(rules, File.ReadAllBytes(argument), out _);
            var host = new Host(world, output);
            if (mode == "play")
            {
                host.Opening();
                File.WriteAllBytes(argument, world.Save());
            }
            host.Sequel();
        }

        private static string TimeTavern(Rules rules, int frameMs)
        {
            var (events, best) = (0L, double.MaxValue);
            for (int round = 0; round < 9; round++)
            {
                using var world = new World(rules, 7);
                world.AddScene("tavern");
                var watch = Stopwatch.StartNew();
                for (int passed = 0; passed < 3_600_000; passed += frameMs)
                {
                    world.Advance(frameMs / 1000.0);
                    while (world.NextEvent() is not null) events++;
                }
                best = Math.Min(best, watch.Elapsed.TotalMilliseconds);
            }
            return Invariant($"{events}\t{best:F1}");
        }

        private void Opening()
        {
            var tavern = world.AddScene("tavern");
            var hero = world.Spawn(new("hero", "Ætta 勇") { Place = tavern, IsPlayer = true, Facts = { ["culture"] = "sturgia", ["gold"] = 120 } });
            var raider = world.Spawn(new("raider", "Ragna") { Place = tavern, Facts = { ["culture"] = "sturgia", ["valor"] = 1.5 } });
            var village = world.AddPlace("village", "Odrysa");
            world.Connect(tavern, village);
            world.Set("friendly", Of.Pair(world.Find("irene"), raider), -2.5);
            Frames(240);
            world.Report("raid", raider, village);
            world.StartExchange(world.Offers(hero, world.Find("irene"))[0].Proposal);
            Frames(1201);
        }

        private void Sequel()
        {
            Print("sequel");
            world.SetPacing(false, false);
            Frames(240);
            world.AdvanceCalendar(TimeSpan.FromDays(1));
            world.MoveTo(world.Find("raider"), world.FindPlace("village"));
            world.Kill(world.Find("pell"));
            world.SetPacing(true, true);
            Frames(1200);
            Print("end", world.Influence("goodwill", world.Find("irene"), world.Find("raider")), world.Get("gold", world.Find("hero")));
        }

        private void Frames(int count)
        {
            for (int frame = 0; frame < count; frame++)
            {
                world.Advance(0.25);
                while (world.NextEvent() is { } next)
                {
                    var (kind, fields) = Describe(next);
                    Print(next.Time, kind, next.Place, fields);
                    Answer(next);
                }
            }
        }

        private void Answer(WorldEvent next)
        {
            if (next is ApproachEvent approach) world.Proceed(approach.Parties.Exchange);
            if (next is LineEvent line) world.Proceed(line.Exchange);
            if (next is PromptEvent && world.Prompt() is { Choices: var choices })
            {
                Print("choices", choices.Select(choice => choice.Text));
                world.Choose(choices.Count - 1);
            }
            if (next is EffectEvent { Change: { Subjects: { Count: 1 } } asked } && asked.Subjects[0].Kind == ValueKind.Character)
            {
                world.Set(asked.Fact, asked.Of, asked.To);
            }
        }

        private static (string, object?) Describe(WorldEvent next) => next switch
        {
            ApproachEvent it => ("approach", it.Parties),
            LineEvent it => ("line", All(it.Exchange, it.Speaker, it.Listener, it.Tone, Invariant($"{it.Key:x16}"), it.Text)),
            PromptEvent it => ("prompt", it.Exchange),
            ExchangeEvent it => ("exchange", All(it.Parties, it.Outcome, it.Changes)),
            BrokenOffEvent it => ("broken_off", All(it.Parties, it.Reason)),
            EmotionEvent it => ("emotion", All(it.Character, it.Emotion, it.Intensity, it.Lasts, it.Culprit, it.Source, it.Goal, it.Appraisal.Cause, it.Appraisal.Adjustment)),
            RumorEvent it => ("rumor", All(it.Step, it.Rumor.Id, it.Rumor.Topic, it.Rumor.Interest, (Value)it.Rumor.IsLie, it.Teller, it.Hearer, it.Rumor.Text)),
            EffectEvent it => ("effect", it.Change),
            EmittedEvent it => ("emitted", All(it.Name, it.Arguments.Select(argument => All(argument.Name, argument.Value)))),
            MovedEvent it => ("moved", All(it.Character, it.From)),
            OverrunEvent it => ("overrun", it.Limit),
            _ => ("dropped", ((DroppedEvent)next).Count),
        };

        private static object?[] All(params object?[] fields) => fields;

        private void Print(params object?[] fields) => output.WriteLine(string.Join("\t", Fields(fields)));

        private static IEnumerable<string> Fields(object? field) => field switch
        {
            string text => new[] { text },
            System.Collections.IEnumerable list => list.Cast<object?>().SelectMany(Fields),
            Parties it => Fields(All(it.Exchange, it.Initiator, it.Receiver, it.Interaction, it.Intent, it.About)),
            Change it => Fields(All(it.Fact, it.Subjects, it.From, it.To)),
            null or Value { Kind: ValueKind.Nothing } => Fields("-"),
            Value { Kind: ValueKind.Number } value => Fields(value.Number),
            Character who => Fields(who.Key),
            Place place => Fields(place.Key),
            double number => Fields((long)Math.Round(number * 10_000)),
            TimeSpan time => Fields(time.Ticks / TimeSpan.TicksPerMillisecond),
            ExchangeId or RumorId => Fields(Invariant($"{field:D}")),
            Enum name => Fields(Regex.Replace(name.ToString(), "(?<=.)[A-Z]", "_$0").ToLowerInvariant()),
            _ => Fields(Invariant($"{field}")),
        };
    }
}
