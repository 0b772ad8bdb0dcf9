using System;
using Cif.Interop;
using static Cif.Interop.Native;

namespace Cif
{
    /// <summary>
    /// Characters, the places they meet in, and everything between them. The same rules, seed and calls give
    /// the same events on every platform. A refused call throws a <see cref="CifException"/>.
    /// </summary>
    public sealed partial class World : IDisposable
    {
        private readonly Instance cif;
        private readonly ulong world;

        /// <summary>An empty world.</summary>
        public World(Rules rules, ulong seed)
        {
            cif = cif_open();
            world = rules.Lend(cif, shared => cif.Check(cif_world_new(cif, shared, seed, out var result), result));
        }

        /// <summary>
        /// Opens a save, under rules that may have changed since. The report says what was defaulted, clamped
        /// or orphaned; under the same rules its text is empty.
        /// </summary>
        public World(Rules rules, byte[] save, out Account report)
        {
            cif = cif_open();
            var loaded = rules.Lend(cif, shared => cif.Check(cif_load(cif, shared, save, save.Length, out var result), result));
            lock (cif) (world, report) = (loaded.World, new Account(loaded.Report));
        }

        /// <summary>The whole world, at any moment, with the events that the game has not yet taken.</summary>
        public byte[] Save()
        {
            lock (cif) return cif.Check(cif_save(cif, world, out var result), result).Bytes();
        }

        /// <summary>Swaps in other rules, as saving and then loading under them would. Ids stay valid.</summary>
        public Account Reload(Rules rules)
        {
            lock (cif) return new(rules.Lend(cif, shared => cif.Check(cif_reload(cif, world, shared, out var result), result)));
        }

        /// <summary>Lets talk time pass in the live places. How it is sliced over calls changes nothing.</summary>
        public void Advance(double seconds)
        {
            lock (cif) cif.Check(cif_advance(cif, world, seconds));
        }

        /// <summary>As <see cref="Advance"/>, but nobody starts an exchange.</summary>
        public void AdvanceQuietly(double seconds)
        {
            lock (cif) cif.Check(cif_advance_quietly(cif, world, seconds));
        }

        /// <summary>Moves the calendar on. Nobody talks, but lifetimes run out and emotions fade.</summary>
        public void AdvanceCalendar(TimeSpan time)
        {
            lock (cif) cif.Check(cif_advance_calendar(cif, world, time.TotalSeconds));
        }

        public TimeSpan TalkTime()
        {
            lock (cif) return TimeSpan.FromSeconds(cif.Check(cif_talk_time(cif, world, out var result), result));
        }

        public TimeSpan CalendarTime()
        {
            lock (cif) return TimeSpan.FromSeconds(cif.Check(cif_calendar_time(cif, world, out var result), result));
        }

        /// <summary>The oldest event that the game has not yet taken. With none, it allocates nothing.</summary>
        public WorldEvent? NextEvent()
        {
            lock (cif) return cif.Found(cif_next_event(cif, world, out var result)) ? result.Read() : null;
        }

        /// <summary>The language of the lines from now on, such as <c>pt-BR</c>. Null is as the packs were written.</summary>
        public void SetLanguage(string? language)
        {
            lock (cif) cif.Check(cif_set_language(cif, world, Utf8.OfOptional(language)));
        }

        /// <summary>
        /// Makes each exchange wait for <see cref="Proceed"/>: after its approach, so that the initiator can
        /// walk over, and after each line, so that it can be voiced.
        /// </summary>
        public void SetPacing(bool holdApproaches, bool holdLines)
        {
            lock (cif) cif.Check(cif_set_pacing(cif, world, ToFlag(holdApproaches), ToFlag(holdLines)));
        }

        /// <summary>With true, effects on game facts are carried out at once, as well as sent as events.</summary>
        public void GrantEffects(bool grants)
        {
            lock (cif) cif.Check(cif_grant_effects(cif, world, ToFlag(grants)));
        }

        /// <summary>Sets how many steps of work, of a few nanoseconds each, a tick or a call may take.</summary>
        public void SetWorkLimit(ulong steps)
        {
            lock (cif) cif.Check(cif_set_work_limit(cif, world, steps));
        }

        public void Dispose()
        {
            lock (cif) cif.Dispose();
        }

        private static Flag ToFlag(bool flag) => flag ? Flag.Yes : Flag.No;
    }
}
