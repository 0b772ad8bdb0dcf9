using System.Collections.Generic;
using Cif.Interop;

namespace Cif
{
    /// <summary>Who does what to whom.</summary>
    public sealed class Parties
    {
        internal Parties(in RawParties raw)
        {
            Exchange = raw.Exchange;
            Initiator = new(raw.Initiator);
            Receiver = new(raw.Receiver);
            Interaction = Utf8.Read(raw.Interaction);
            Intent = Utf8.Read(raw.Intent);
            About = raw.About.OptionalCharacter();
        }

        public ExchangeId Exchange { get; }
        public Character Initiator { get; }
        public Character Receiver { get; }
        public string Interaction { get; }
        public string Intent { get; }
        public Character? About { get; }
    }

    /// <summary>An exchange to start. What is left unset is chosen as a character would choose it.</summary>
    public sealed class Proposal
    {
        public Proposal(CharacterId initiator, CharacterId receiver, string interaction) =>
            (Initiator, Receiver, Interaction) = (initiator, receiver, interaction);

        public CharacterId Initiator { get; }
        public CharacterId Receiver { get; }
        public string Interaction { get; }
        public string? Intent { get; set; }
        public CharacterId About { get; set; }
        public RumorId Rumor { get; set; }
    }

    /// <summary>An exchange that one character could start with another.</summary>
    public sealed class Offer
    {
        internal Offer(in RawOffer raw)
        {
            Proposal = new(raw.Proposal.Initiator, raw.Proposal.Receiver, Utf8.Read(raw.Proposal.Interaction))
            {
                Intent = Utf8.Read(raw.Proposal.Intent),
                About = raw.Proposal.About,
                Rumor = raw.Proposal.Rumor,
            };
            About = raw.About.OptionalCharacter();
            Rumor = raw.Rumor.Id == RumorId.None ? null : new(raw.Rumor);
            Score = raw.Score;
        }

        public Proposal Proposal { get; }
        public Character? About { get; }
        /// <summary>The rumor that the initiator would tell.</summary>
        public Rumor? Rumor { get; }
        public double Score { get; }
    }

    /// <summary>The player's turn in an exchange.</summary>
    public sealed class Prompt
    {
        internal Prompt(in RawPrompt raw)
        {
            Parties = new(raw.Parties);
            Choices = raw.Choices.Read((RawChoice choice) => new Choice(choice));
        }

        public Parties Parties { get; }
        public IReadOnlyList<Choice> Choices { get; }
    }

    public sealed class Choice
    {
        internal Choice(in RawChoice raw)
        {
            Text = Utf8.Read(raw.Text);
            Tone = raw.Tone;
            Intensity = raw.Intensity;
            Outcome = raw.Outcome;
        }

        /// <summary>Empty where the pack has no line for an outcome.</summary>
        public string Text { get; }
        public Tone Tone { get; }
        public int Intensity { get; }
        /// <summary>For an answer: the outcome that it gives the exchange.</summary>
        public Outcome Outcome { get; }
    }
}
