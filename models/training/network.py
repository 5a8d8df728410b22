"""An encoder with one output for each of `COLUMNS`: the shipped network, and its teacher."""

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from models.outputs import COLUMNS, PIECE_TOKENS, VAD_COLUMNS

HEAD_WIDTH = 256


class Network(nn.Module):
    """Pools by mean and by maximum, so that a short insult survives in a long text."""

    def __init__(self, encoder: str) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(encoder)
        self.encoder = AutoModel.from_pretrained(encoder, add_pooling_layer=False)
        width = self.encoder.config.hidden_size
        self.hidden = nn.Linear(2 * width, HEAD_WIDTH)
        self.heads = nn.Linear(width + HEAD_WIDTH, len(COLUMNS))
        with torch.no_grad():
            self.heads.weight.mul_(0.1)
            self.heads.bias.fill_(-2.5)
            self.heads.bias[VAD_COLUMNS] = 0

    def tokenize(self, texts: list[str]) -> list[list[int]]:
        """Return token ids for texts that are already spelled out."""
        ids: list[list[int]] = self.tokenizer(texts, truncation=True, max_length=PIECE_TOKENS)[
            "input_ids"
        ]
        return ids

    def forward(self, batch: list[list[int]]) -> Tensor:
        """Return VAD values and the other columns' logits."""
        pad = self.tokenizer.pad_token_id
        ids = nn.utils.rnn.pad_sequence([torch.tensor(row) for row in batch], True, pad)
        mask = ids != pad
        with torch.autocast("cpu", torch.bfloat16):
            states = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
        states, mask = states.float(), mask.unsqueeze(-1)
        mean = (states * mask).sum(1) / mask.sum(1)
        peak = states.masked_fill(~mask, -1e4).amax(1)
        hidden = self.hidden(torch.cat([mean, peak], 1)).relu()
        outputs: Tensor = self.heads(torch.cat([mean, hidden], 1))
        return outputs
