using System;
using System.Collections.Generic;
using Cif.Interop;
using static Cif.Interop.Native;

namespace Cif
{
    public sealed partial class World
    {
        /// <summary>What an influence comes to for one character toward another: a price, a willingness to enlist.</summary>
        public double Influence(string name, CharacterId me, CharacterId you)
        {
            lock (cif) return cif.Check(cif_influence(cif, world, Utf8.Of(name), me, you, out var result), result);
        }

        /// <summary>Any named influence, condition, formula or constant, or the text of a phrase.</summary>
        public Value Evaluate(string name, CharacterId me = 0, CharacterId you = 0)
        {
            lock (cif) return new(cif.Check(cif_evaluate(cif, world, Utf8.Of(name), me, you, out var result), result));
        }

        /// <summary>The emotions that someone feels now, strongest first.</summary>
        public IReadOnlyList<Emotion> Emotions(CharacterId who)
        {
            lock (cif) return cif.Check(cif_emotions(cif, world, who, out var result), result).Read((RawEmotion it) => new Emotion(it));
        }

        /// <summary>The goals that someone holds. The one being pursued is the fact <c>intention</c>.</summary>
        public IReadOnlyList<string> Goals(CharacterId who)
        {
            lock (cif) return cif.Check(cif_goals(cif, world, who, out var result), result).Texts();
        }

        public IReadOnlyList<Rumor> Rumors(PlaceId place)
        {
            lock (cif) return cif.Check(cif_rumors(cif, world, place, out var result), result).Read((RawRumor it) => new Rumor(it));
        }

        /// <summary>The exchanges that someone last took part in, latest first.</summary>
        public string MemoriesJson(CharacterId who)
        {
            lock (cif) return Utf8.Read(cif.Check(cif_memories(cif, world, who, out var result), result));
        }

        /// <summary>The exchanges that someone found memorable, latest first.</summary>
        public string MemorableJson(CharacterId who)
        {
            lock (cif) return Utf8.Read(cif.Check(cif_memorable(cif, world, who, out var result), result));
        }

        /// <summary>The last exchanges in a place, latest first.</summary>
        public string RecordJson(PlaceId place)
        {
            lock (cif) return Utf8.Read(cif.Check(cif_record(cif, world, place, out var result), result));
        }

        /// <summary>From now on, keeps the explanations of this many exchanges. With 0, as at first, it costs nothing.</summary>
        public void KeepExplanations(int count)
        {
            lock (cif) cif.Check(cif_keep_explanations(cif, world, Math.Max(count, 0)));
        }

        /// <summary>Why an exchange happened as it did, if its explanation was kept.</summary>
        public Account? ExplainExchange(ExchangeId exchange)
        {
            lock (cif) return cif.Found(cif_explain_exchange(cif, world, exchange, out var result)) ? new(result) : null;
        }

        /// <summary>What one character could start with another now, and why. The default intent is the likeliest.</summary>
        public Account ExplainPair(CharacterId me, CharacterId you, string? intent = null)
        {
            lock (cif) return new(cif.Check(cif_explain_pair(cif, world, me, you, Utf8.OfOptional(intent), out var result), result));
        }

        /// <summary>The shares of what <see cref="Influence"/> gives.</summary>
        public Account ExplainInfluence(string name, CharacterId me = 0, CharacterId you = 0)
        {
            lock (cif) return new(cif.Check(cif_explain_influence(cif, world, Utf8.Of(name), me, you, out var result), result));
        }
    }
}
