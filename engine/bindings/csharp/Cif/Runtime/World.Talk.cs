using System.Collections.Generic;
using Cif.Interop;
using static Cif.Interop.Native;

namespace Cif
{
    public sealed partial class World
    {
        /// <summary>Every exchange that one character could start with another, under every intent, best first.</summary>
        public IReadOnlyList<Offer> Offers(CharacterId initiator, CharacterId receiver)
        {
            lock (cif) return cif.Check(cif_offers(cif, world, initiator, receiver, out var result), result).Read((RawOffer it) => new Offer(it));
        }

        /// <summary>What a character would do now if their energy were full, for one draw of chance.</summary>
        public Offer? Inclination(CharacterId who, ulong draw)
        {
            lock (cif) return cif.Found(cif_inclination(cif, world, who, draw, out var result)) ? new(result) : null;
        }

        /// <summary>Starts an exchange, if its requirements hold. Only the player may interrupt another.</summary>
        public ExchangeId StartExchange(Proposal proposal)
        {
            using var pins = new Pins();
            var raw = pins.Proposal(proposal);
            lock (cif) return cif.Check(cif_start_exchange(cif, world, ref raw, out var result), result);
        }

        /// <summary>The exchange that a character is in, or none.</summary>
        public ExchangeId ExchangeOf(CharacterId who)
        {
            lock (cif) return cif.Check(cif_exchange_of(cif, world, who, out var result), result);
        }

        /// <summary>Lets a held exchange go on at the next tick. False if it is not held, as when it was broken off.</summary>
        public bool Proceed(ExchangeId exchange)
        {
            lock (cif) return cif.Found(cif_proceed(cif, world, exchange), Status.Stale);
        }

        /// <summary>Ends an exchange with nothing more coming of it.</summary>
        public void BreakOff(ExchangeId exchange)
        {
            lock (cif) cif.Check(cif_break_off(cif, world, exchange));
        }

        /// <summary>Says who can hear an exchange. Unless the game does, everyone in the place can.</summary>
        public void SetEarshot(ExchangeId exchange, params CharacterId[] hearers)
        {
            lock (cif) cif.Check(cif_set_earshot(cif, world, exchange, hearers, hearers.Length));
        }

        /// <summary>What the player can say, if an exchange is waiting for them.</summary>
        public Prompt? Prompt()
        {
            lock (cif) return cif.Found(cif_prompt(cif, world, out var result)) ? new(result) : null;
        }

        /// <summary>Says one of the prompt's choices, counted from 0.</summary>
        public void Choose(int choice)
        {
            lock (cif) cif.Check(cif_choose(cif, world, choice));
        }
    }
}
