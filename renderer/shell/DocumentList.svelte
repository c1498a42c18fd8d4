<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { app } from '../shared/app.svelte.ts';
  import { callMain } from '../shared/bridge.ts';

  const scrollToItem = (item: HTMLElement): void => item.scrollIntoView({ block: 'nearest' });
</script>

<nav aria-label="Open images">
  <ul>
    {#each app.documents as { id, name, width, height, thumbnail } (id)}
      {const isSelected = $derived(id === app.selectedId)}
      <li {@attach isSelected && scrollToItem}>
        <button
          class="thumbnail"
          aria-label={name}
          title={name}
          aria-current={isSelected}
          onclick={() => callMain('selectDocument', id)}
        >
          <img src={thumbnail} alt="" draggable="false" />
        </button>
        <span class="muted figures">{width} × {height}</span>
        <button
          class="remove"
          aria-label="Remove {name}"
          title="Remove"
          onclick={() => callMain('removeDocument', id)}
        >
          <X />
        </button>
      </li>
    {/each}
  </ul>
</nav>

<style>
  nav {
    grid-area: strip;
    width: 132px;
    overflow-y: auto;
    border-right: 1px solid var(--line);
    scrollbar-width: thin;
  }
  ul {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    margin: 0;
    padding: 8px;
    list-style: none;
  }
  li {
    position: relative;
  }
  .thumbnail {
    width: 100%;
    height: auto;
    padding: 6px 6px 22px;
    border-color: transparent;
    background: none;

    &[aria-current='true'] {
      border-color: var(--accent-text);
      background: var(--accent-wash);
    }
  }
  span {
    position: absolute;
    inset: auto 0 4px;
    font-size: 11px;
    text-align: center;
    pointer-events: none;
  }
  img {
    width: 100%;
    height: 64px;
    border-radius: 3px;
    background: var(--stage);
    object-fit: scale-down;
  }
  .remove {
    position: absolute;
    top: 2px;
    right: 2px;
    width: 24px;
    height: 24px;
    padding: 0;
    border-radius: 50%;
    opacity: 0;
  }
  li:hover .remove,
  .remove:focus-visible {
    opacity: 1;
  }
</style>
