using System;
using System.Runtime.InteropServices;

namespace Cif.Interop
{
    /// <summary>The functions of cif.h. Every argument is blittable, so none is copied.</summary>
    internal static class Native
    {
        private const string Library = "cif_c";
        private const CallingConvention Cdecl = CallingConvention.Cdecl;

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Instance cif_open();
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void cif_close(ref IntPtr cif);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr cif_error(Instance cif);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_add_pack(Instance cif, byte[] bytes, nint size);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_add_shipped(Instance cif, byte[] name);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_add_source(Instance cif, byte[] folder, byte[] path, byte[] bytes, nint size);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_link(Instance cif, out ulong result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_rules_share(Instance cif, Instance owner, ulong rules, out ulong result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_rules_remarks(Instance cif, ulong rules, out RawList result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_rules_free(Instance cif, ulong rules);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_world_new(Instance cif, ulong rules, ulong seed, out ulong result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_load(Instance cif, ulong rules, byte[] bytes, nint size, out RawLoaded result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_save(Instance cif, ulong world, out RawList result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_reload(Instance cif, ulong world, ulong rules, out RawAccount result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_advance(Instance cif, ulong world, double seconds);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_advance_quietly(Instance cif, ulong world, double seconds);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_advance_calendar(Instance cif, ulong world, double seconds);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_talk_time(Instance cif, ulong world, out double result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_calendar_time(Instance cif, ulong world, out double result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_next_event(Instance cif, ulong world, out RawEvent result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_set_language(Instance cif, ulong world, byte[]? language);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_set_pacing(Instance cif, ulong world, Flag holdApproaches, Flag holdLines);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_grant_effects(Instance cif, ulong world, Flag grants);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_set_work_limit(Instance cif, ulong world, ulong steps);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_add_scene(Instance cif, ulong world, byte[]? name, out PlaceId result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_spawn(Instance cif, ulong world, ref RawNewcomer newcomer, out CharacterId result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_recall(Instance cif, ulong world, ref RawNewcomer newcomer, out CharacterId result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_move_to(Instance cif, ulong world, CharacterId who, PlaceId place);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_kill(Instance cif, ulong world, CharacterId who);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_add_place(Instance cif, ulong world, byte[] key, byte[] name, out PlaceId result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_connect(Instance cif, ulong world, PlaceId a, PlaceId b);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_set_live(Instance cif, ulong world, PlaceId place, Flag isLive);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_is_live(Instance cif, ulong world, PlaceId place, out Flag result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_find(Instance cif, ulong world, byte[] key, out CharacterId result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_find_place(Instance cif, ulong world, byte[] key, out PlaceId result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_player(Instance cif, ulong world, out CharacterId result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_who(Instance cif, ulong world, CharacterId who, out RawNamed result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_whereabouts(Instance cif, ulong world, CharacterId who, out RawNamed result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_characters(Instance cif, ulong world, out RawList result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_places(Instance cif, ulong world, out RawList result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_cast(Instance cif, ulong world, PlaceId place, out RawList result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_acquaintances(Instance cif, ulong world, CharacterId who, out RawList result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_roads(Instance cif, ulong world, PlaceId place, out RawList result);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_set(Instance cif, ulong world, byte[] fact, Of of, RawValue value);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_get(Instance cif, ulong world, byte[] fact, Of of, out RawValue result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_set_belief(Instance cif, ulong world, CharacterId believer, byte[] fact, Of of, RawValue value);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_belief(Instance cif, ulong world, CharacterId believer, byte[] fact, Of of, out RawValue result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_report(Instance cif, ulong world, byte[] name, IntPtr arguments, nint count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_influence(Instance cif, ulong world, byte[] name, CharacterId me, CharacterId you, out double result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_evaluate(Instance cif, ulong world, byte[] name, CharacterId me, CharacterId you, out RawValue result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_emotions(Instance cif, ulong world, CharacterId who, out RawList result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_goals(Instance cif, ulong world, CharacterId who, out RawList result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_rumors(Instance cif, ulong world, PlaceId place, out RawList result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_memories(Instance cif, ulong world, CharacterId who, out IntPtr result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_memorable(Instance cif, ulong world, CharacterId who, out IntPtr result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_record(Instance cif, ulong world, PlaceId place, out IntPtr result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_keep_explanations(Instance cif, ulong world, nint count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_explain_exchange(Instance cif, ulong world, ExchangeId exchange, out RawAccount result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_explain_pair(Instance cif, ulong world, CharacterId me, CharacterId you, byte[]? intent, out RawAccount result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_explain_influence(Instance cif, ulong world, byte[] name, CharacterId me, CharacterId you, out RawAccount result);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_offers(Instance cif, ulong world, CharacterId initiator, CharacterId receiver, out RawList result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_inclination(Instance cif, ulong world, CharacterId who, ulong draw, out RawOffer result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_start_exchange(Instance cif, ulong world, ref RawProposal proposal, out ExchangeId result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_exchange_of(Instance cif, ulong world, CharacterId who, out ExchangeId result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_proceed(Instance cif, ulong world, ExchangeId exchange);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_break_off(Instance cif, ulong world, ExchangeId exchange);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_set_earshot(Instance cif, ulong world, ExchangeId exchange, CharacterId[] hearers, nint count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_prompt(Instance cif, ulong world, out RawPrompt result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status cif_choose(Instance cif, ulong world, nint choice);
    }
}
