<script lang="ts">
  interface Props {
    label: string;
    value: number;
    isInteger?: boolean;
    onvalue: (value: number) => void;
  }
  const { label, value, isInteger = true, onvalue }: Props = $props();

  let isEditing = $state(false);

  function handleInput({ currentTarget }: { currentTarget: HTMLInputElement }): void {
    const typedValue = isInteger
      ? Math.round(currentTarget.valueAsNumber)
      : currentTarget.valueAsNumber;
    if (typedValue > 0) onvalue(typedValue);
  }

  /** Skipped during editing, because the setting may arrive after the next key press. */
  function showValue(input: HTMLInputElement): void {
    if (!isEditing) input.valueAsNumber = value;
  }
</script>

<input
  type="number"
  aria-label={label}
  min="1"
  step={isInteger ? 1 : 'any'}
  oninput={handleInput}
  onfocus={() => (isEditing = true)}
  onblur={() => (isEditing = false)}
  {@attach showValue}
/>

<style>
  input {
    flex: none;
    width: 78px;
    padding-right: 4px;
  }
</style>
